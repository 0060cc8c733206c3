Package { #name : 'Conformance-Fresnel' }
