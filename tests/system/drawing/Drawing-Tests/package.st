Package { #name : 'Drawing-Tests' }
