Package { #name : 'Conformance-Execution' }
