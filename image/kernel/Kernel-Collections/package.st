Package { #name : 'Kernel-Collections' }
