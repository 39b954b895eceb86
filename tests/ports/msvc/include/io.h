/* Wine's header, with the names that Microsoft's gives these functions. */
#pragma once
#define _findfirst _findfirst64i32
#define _findnext _findnext64i32
#include_next <io.h>
