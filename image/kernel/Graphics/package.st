Package { #name : 'Graphics' }
