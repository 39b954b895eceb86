/* Memory, guard pages, messages and overflow reports on Windows. */
#include "port.h"
#include "windows_api.h"

#if TK_SYSTEM_WINDOWS
#include <stdlib.h>
#include <string.h>

#ifdef _WIN64
#define STACK_POINTER Rsp
#else
#define STACK_POINTER Esp
#endif

/* Windows has no second stack for exceptions: it delivers one on the stack that faulted. So only
 * the top page of a guard faults, and the rest of the guard is stack for the handler. */
#define TRIP_SIZE ((size_t)4096)
#define GUARD_SIZE (4 * TRIP_SIZE)

static INIT_ONCE install_once = INIT_ONCE_STATIC_INIT;
static DWORD watch_slot = TLS_OUT_OF_INDEXES;
static void *exception_handler;

size_t tk_port_page_size(void) {
    return GUARD_SIZE;
}

/* Stacks are only reserved here, and committed one by one as they are first needed. */
void *tk_port_map(size_t size, bool for_guarded_stacks) {
    DWORD kind = for_guarded_stacks ? MEM_RESERVE : MEM_RESERVE | MEM_COMMIT;
    return VirtualAlloc(NULL, size, kind, PAGE_READWRITE);
}

void tk_port_unmap(void *memory, size_t size) {
    (void)size;
    (void)VirtualFree(memory, 0, MEM_RELEASE);
}

bool tk_port_guard(void *base, size_t size) {
    char *guard = (char *)base - GUARD_SIZE;
    DWORD before = 0;
    /* This fails for the host's static memory, which is committed already. */
    (void)VirtualAlloc(guard, GUARD_SIZE + size, MEM_COMMIT, PAGE_READWRITE);
    return VirtualProtect((char *)base - TRIP_SIZE, TRIP_SIZE, PAGE_READWRITE | PAGE_GUARD,
                          &before);
}

void tk_port_unguard(void *memory, size_t size) {
    DWORD before = 0;
    (void)VirtualProtect(memory, size, PAGE_READWRITE, &before);
}

static void write_error(const char *text) {
    DWORD written = 0;
    (void)WriteFile(GetStdHandle(STD_ERROR_HANDLE), text, (DWORD)strlen(text), &written, NULL);
    if (IsDebuggerPresent()) {
        OutputDebugStringA(text); /* a game seldom has a console */
    }
}

void tk_port_log(const char *message) {
    write_error("ticklet: ");
    write_error(message);
    write_error("\r\n");
}

void tk_port_panic(const char *message) {
    tk_port_log(message);
    abort();
}

uint64_t tk_port_nanoseconds(void) {
    LARGE_INTEGER count, frequency;
    (void)QueryPerformanceCounter(&count);
    (void)QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)count.QuadPart;
    uint64_t per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * 1000000000U + ticks % per_second * 1000000000U / per_second;
}

void tk_port_nonce(uint32_t nonce[2]) {
    static volatile LONG count;
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    nonce[0] = (uint32_t)InterlockedIncrement(&count) + GetCurrentProcessId() * 0x9E3779B1U;
    nonce[1] = now.dwLowDateTime;
}

static LONG CALLBACK on_exception(EXCEPTION_POINTERS *exception) {
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    DWORD code = record->ExceptionCode;
    if (code != EXCEPTION_GUARD_PAGE && code != EXCEPTION_STACK_OVERFLOW &&
        code != EXCEPTION_ACCESS_VIOLATION) {
        return EXCEPTION_CONTINUE_SEARCH;
    }
    /* Only an access violation is sure to come with its address. */
    const void *address =
        (const void *)(record->NumberParameters >= 2 ? record->ExceptionInformation[1]
                                                     : exception->ContextRecord->STACK_POINTER);
    DWORD last_error = GetLastError();
    char text[256];
    for (const tk_watch *watch = TlsGetValue(watch_slot); watch; watch = watch->outer) {
        if (watch->explain(watch->world, address, text, sizeof text)) {
            tk_port_panic(text);
        }
    }
    SetLastError(last_error);
    return EXCEPTION_CONTINUE_SEARCH;
}

/* The library may be part of a DLL that is being unloaded, and the handler's code would go with
 * it. In a DLL, atexit runs this at the unloading. */
static void remove_handler(void) {
    if (exception_handler) {
        (void)RemoveVectoredExceptionHandler(exception_handler);
        DWORD slot = watch_slot;
        watch_slot = TLS_OUT_OF_INDEXES;
        (void)TlsFree(slot);
    }
}

static BOOL CALLBACK install_handler(INIT_ONCE *once, void *parameter, void **context) {
    (void)once;
    (void)parameter;
    (void)context;
    watch_slot = TlsAlloc();
    exception_handler = AddVectoredExceptionHandler(1, on_exception);
    (void)atexit(remove_handler);
    return TRUE;
}

void tk_port_catch_overflows(void) {
    (void)InitOnceExecuteOnce(&install_once, install_handler, NULL, NULL);
}

void tk_port_watch_begin(tk_watch *watch) {
    watch->outer = TlsGetValue(watch_slot);
    (void)TlsSetValue(watch_slot, watch);
}

void tk_port_watch_end(const tk_watch *watch) {
    (void)TlsSetValue(watch_slot, watch->outer);
}
#endif
