Package { #name : 'Kernel-Compiler' }
