; The stack switch for MSVC, which has no GNU assembly: ml64 takes the first half, and ml the second.
; The frames are described in x86_64_windows.c and x86.c, which build a new task's first one.

IFDEF RAX

; Exceptions and stack probes read the stack's bounds from the thread's information block (TEB).
; Wine keeps a chain of handlers there too.
TEB_SELF = 30h
EXCEPTION_LIST = 0
STACK_BASE = 08h
STACK_LIMIT = 10h
DEALLOCATION_STACK = 1478h

BOUNDS = 160 ; above ten vector registers
LOCALS = 200

.code

; void tk_port_switch(void **save, void *to)
; Both stacks hold the same frame, so the unwind data is right on either side of the switch.
tk_port_switch PROC FRAME
    push rbp
    .pushreg rbp
    push rbx
    .pushreg rbx
    push rsi
    .pushreg rsi
    push rdi
    .pushreg rdi
    push r12
    .pushreg r12
    push r13
    .pushreg r13
    push r14
    .pushreg r14
    push r15
    .pushreg r15
    sub rsp, LOCALS
    .allocstack LOCALS
    movaps [rsp], xmm6
    .savexmm128 xmm6, 0
    movaps [rsp + 16], xmm7
    .savexmm128 xmm7, 16
    movaps [rsp + 32], xmm8
    .savexmm128 xmm8, 32
    movaps [rsp + 48], xmm9
    .savexmm128 xmm9, 48
    movaps [rsp + 64], xmm10
    .savexmm128 xmm10, 64
    movaps [rsp + 80], xmm11
    .savexmm128 xmm11, 80
    movaps [rsp + 96], xmm12
    .savexmm128 xmm12, 96
    movaps [rsp + 112], xmm13
    .savexmm128 xmm13, 112
    movaps [rsp + 128], xmm14
    .savexmm128 xmm14, 128
    movaps [rsp + 144], xmm15
    .savexmm128 xmm15, 144
    .endprolog

    mov r8, qword ptr gs:[TEB_SELF]
    mov rax, [r8 + DEALLOCATION_STACK]
    mov [rsp + BOUNDS], rax
    mov rax, [r8 + STACK_LIMIT]
    mov [rsp + BOUNDS + 8], rax
    mov rax, [r8 + STACK_BASE]
    mov [rsp + BOUNDS + 16], rax
    mov rax, [r8 + EXCEPTION_LIST]
    mov [rsp + BOUNDS + 24], rax

    mov [rcx], rsp
    mov rsp, rdx

    mov rax, [rsp + BOUNDS]
    mov [r8 + DEALLOCATION_STACK], rax
    mov rax, [rsp + BOUNDS + 8]
    mov [r8 + STACK_LIMIT], rax
    mov rax, [rsp + BOUNDS + 16]
    mov [r8 + STACK_BASE], rax
    mov rax, [rsp + BOUNDS + 24]
    mov [r8 + EXCEPTION_LIST], rax

    movaps xmm6, [rsp]
    movaps xmm7, [rsp + 16]
    movaps xmm8, [rsp + 32]
    movaps xmm9, [rsp + 48]
    movaps xmm10, [rsp + 64]
    movaps xmm11, [rsp + 80]
    movaps xmm12, [rsp + 96]
    movaps xmm13, [rsp + 112]
    movaps xmm14, [rsp + 128]
    movaps xmm15, [rsp + 144]

    ; The unwinder knows an epilog only in this form: an add, pops, and a return.
    add rsp, LOCALS
    pop r15
    pop r14
    pop r13
    pop r12
    pop rdi
    pop rsi
    pop rbx
    pop rbp
    ret
tk_port_switch ENDP

; Calls rbx(rsi, rdi). Its own return address is zero, where the unwinder stops.
tk_port_task_entry PROC FRAME
    sub rsp, 32
    .allocstack 32
    .endprolog
    mov rcx, rsi
    mov rdx, rdi
    call rbx
    int 3
tk_port_task_entry ENDP

; bool tk_port_shadow_stack_active(void)
tk_port_shadow_stack_active PROC
    xor eax, eax
    db 0F3h, 48h, 0Fh, 1Eh, 0C8h ; rdsspq rax, a no-op where there is no shadow stack
    test rax, rax
    setne al
    ret
tk_port_shadow_stack_active ENDP

ELSE

.686
.model flat

EXCEPTION_LIST = 0
STACK_BASE = 4
STACK_LIMIT = 8
DEALLOCATION_STACK = 0E0Ch

.code

; void tk_port_switch(void **save, void *to)
_tk_port_switch PROC
    ; mov eax, fs:[18h], the TEB's address. ml takes that only after an ASSUME, which llvm-ml lacks.
    db 64h, 0A1h, 18h, 0, 0, 0
    mov ecx, [esp + 4]
    mov edx, [esp + 8]
    push ebp
    push ebx
    push esi
    push edi
    push dword ptr [eax + EXCEPTION_LIST]
    push dword ptr [eax + STACK_BASE]
    push dword ptr [eax + STACK_LIMIT]
    push dword ptr [eax + DEALLOCATION_STACK]

    mov [ecx], esp
    mov esp, edx

    pop dword ptr [eax + DEALLOCATION_STACK]
    pop dword ptr [eax + STACK_LIMIT]
    pop dword ptr [eax + STACK_BASE]
    pop dword ptr [eax + EXCEPTION_LIST]
    pop edi
    pop esi
    pop ebx
    pop ebp
    ret
_tk_port_switch ENDP

ENDIF

END
