ticklet_glob(public_headers ${PROJECT_SOURCE_DIR}/include/ticklet/*.h)
list(JOIN public_headers "\",\"" header_list)
ticklet_test(full_pools full_pools.c)
target_compile_definitions(full_pools PRIVATE "PUBLIC_HEADERS=\"${header_list}\"")
