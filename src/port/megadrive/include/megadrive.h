/* The least that a Mega Drive ROM needs around Ticklet, for a game that uses no SDK.
 *
 * Start-up clears RAM, holds the Z80, mutes the PSG and calls `int main(void)` with the display off
 * and vertical-blank interrupts on. main runs in user mode, so interrupts have a stack of their own
 * and take nothing from a task's. */
#ifndef TICKLET_MEGADRIVE_H
#define TICKLET_MEGADRIVE_H

#include <ticklet/ticklet.h>

#define MD_VDP_CONTROL (*(volatile uint16_t *)0xC00004)

TK_BEGIN_DECLS

bool md_is_pal(void);

/* TK_PAL or TK_NTSC, for a world's def. */
tk_duration md_frame_length(void);

/* Vertical blanks since start-up. The game must keep bit 5 of VDP register 1 set. */
uint32_t md_vblank_count(void);
void md_wait_vblank(void);

/* Counts each vertical blank in this world, for tk_take_counted_frames. Null stops that. */
void md_count_frames_in(tk_world *world);

/* Calls a function in each vertical-blank interrupt, on a stack of 512 bytes. Null stops that. */
void md_on_vblank(void (*handler)(void));

/* Writes to the log of an emulator such as BlastEm, through a VDP register that the console
 * ignores. Ticklet's messages and CPU faults go there too. Do not log in the middle of a transfer
 * to the VDP. */
void md_log(const char *line);
void md_log_text(const char *text); /* this and the next do not end the line */
void md_log_number(uint32_t number);

TK_END_DECLS

/* The emulator logs the cycles between these two. */
TK_INLINE void md_start_cycle_counter(void) {
    MD_VDP_CONTROL = 0x9FC0;
}

TK_INLINE void md_log_cycle_counter(void) {
    MD_VDP_CONTROL = 0x9F40;
}

#endif
