Package { #name : 'Kernel-System' }
