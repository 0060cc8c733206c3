Package { #name : 'Kernel-Exceptions' }
