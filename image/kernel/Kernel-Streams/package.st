Package { #name : 'Kernel-Streams' }
