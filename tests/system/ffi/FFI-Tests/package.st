Package { #name : 'FFI-Tests' }
