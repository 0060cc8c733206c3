Package { #name : 'Conformance-Support' }
