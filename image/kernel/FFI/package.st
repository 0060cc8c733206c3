Package { #name : 'FFI' }
