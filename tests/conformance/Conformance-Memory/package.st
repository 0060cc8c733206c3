Package { #name : 'Conformance-Memory' }
