Package { #name : 'Network-HTTP' }
