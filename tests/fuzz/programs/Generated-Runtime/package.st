Package { #name : 'Generated-Runtime' }
