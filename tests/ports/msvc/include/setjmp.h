/* Wine's header, with the declaration that it leaves to MSVC. */
#pragma once
#include_next <setjmp.h>

#if defined(_WIN64) && !defined(__clang__)
int __cdecl _setjmp(jmp_buf);
#pragma comment(linker, "/alternatename:_setjmp=__intrinsic_setjmp")
#endif
