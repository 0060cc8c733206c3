Package { #name : 'Conformance-Primitives' }
