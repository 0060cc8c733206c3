Package { #name : 'Builtin-Tests' }
