Package { #name : 'Kernel-Numbers' }
