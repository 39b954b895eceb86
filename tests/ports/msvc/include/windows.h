/* Wine's header, with what Microsoft's has besides. */
#pragma once
#define USE_COMPILER_EXCEPTIONS
#include_next <windows.h>

WINBASEAPI void WINAPI RaiseFailFastException(EXCEPTION_RECORD *, CONTEXT *, DWORD);
WINBASEAPI USHORT WINAPI RtlCaptureStackBackTrace(ULONG, ULONG, void **, ULONG *);
#define CaptureStackBackTrace RtlCaptureStackBackTrace
