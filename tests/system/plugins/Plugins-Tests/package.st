Package { #name : 'Plugins-Tests' }
