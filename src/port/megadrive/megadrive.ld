/* The interrupts' stack is at the top of RAM, and main's is below it, down to the variables. */
MEMORY {
    rom (rx) : ORIGIN = 0, LENGTH = 4M
    ram (rw) : ORIGIN = 0xFF0000, LENGTH = 64K
}

ENTRY(md_reset)
EXTERN(md_reset tk_board_log memcpy __mulsi3)

SECTIONS {
    .text : {
        KEEP(*(.vectors))
        *(.text .text.*)
        *(.rodata .rodata.*)
        . = ALIGN(4);
    } > rom

    .data : {
        md_data_start = .;
        *(.data .data.*)
        . = ALIGN(4);
        LONG(0) /* were it empty, objcopy would not pad the image */
        md_data_end = .;
    } > ram AT > rom
    md_data_image = LOADADDR(.data);
    md_rom_last = MAX(md_data_image + SIZEOF(.data), 128K) - 1;

    .bss (NOLOAD) : {
        *(.bss .bss.* COMMON)
        md_bss_end = .;
    } > ram

    /DISCARD/ : { *(.eh_frame .note.* .comment) }
}

md_interrupt_stack = ORIGIN(ram) + LENGTH(ram);
md_main_stack = md_interrupt_stack - 512;
ASSERT(md_bss_end + 2K <= md_main_stack, "the variables leave main less than 2 KB of stack")
