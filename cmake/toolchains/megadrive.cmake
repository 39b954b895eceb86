# The Sega Mega Drive, with Debian's compiler for m68k Linux.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR m68k)
set(CMAKE_C_COMPILER m68k-linux-gnu-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(TICKLET_BOARD megadrive)

# This compiler assumes that any address will do. Without the last four flags it merges bytes
# into words, and trims the clearing of a struct to begin at an odd byte. Both fault on a 68000.
set(CMAKE_C_FLAGS_INIT
    "-m68000 -ffreestanding -fno-pic -DTK_BARE_METAL=1 -ffunction-sections \
-fdata-sections -fomit-frame-pointer -fno-store-merging -fno-expensive-optimizations -fno-tree-dse \
-fno-tree-vectorize")

# Calls pass every argument on the stack, so link-time optimization saves a quarter of the size.
# The objects also hold plain code, for a link with -fno-lto.
string(APPEND CMAKE_C_FLAGS_INIT " -flto -ffat-lto-objects")
