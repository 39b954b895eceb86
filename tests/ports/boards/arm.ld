/* The link gives rom_start and ram_start. Every board gets 96 KB: its records are larger than the
 * Mega Drive's, which has 64. */
ENTRY(board_start)

SECTIONS {
    .text rom_start : {
        KEEP(*(.vectors))
        *(.text .text.* .glue_7 .glue_7t .v4_bx)
        *(.rodata .rodata.*)
    }
    .ARM.exidx : { *(.ARM.exidx*) }
    data_image = ALIGN(8);

    . = ram_start;
    .data . : AT(data_image) {
        data_start = .;
        *(.data .data.*)
        data_end = .;
    }
    .bss ALIGN(8) (NOLOAD) : {
        bss_start = .;
        *(.bss .bss.* COMMON)
        bss_end = .;
    }
}

stack_top = ram_start + 96K;
ASSERT(bss_end + 4K <= stack_top, "the variables leave main less than 4 KB of stack")
