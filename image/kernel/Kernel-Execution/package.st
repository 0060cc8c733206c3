Package { #name : 'Kernel-Execution' }
