Package { #name : 'Primitive-Fuzzer' }
