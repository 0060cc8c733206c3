Package { #name : 'Benchmarks' }
