Package { #name : 'Network' }
