exports_files(["fresnel-replace"])
