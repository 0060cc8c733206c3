Package { #name : 'Kernel-Commands' }
