/* Runs on the machine that builds the ROM, and prints the tables of baked.h as C. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "baked.h"

static void print_tiles(void) {
    puts("const uint32_t sky_baked_tiles[][8] = {");
    for (uint16_t tile = 0; tile < sky_bank_starts[SKY_BANKS]; tile++) {
        uint32_t rows[8];
        sky_make_tile(tile, rows);
        for (int y = 0; y < 8; y++) {
            printf("%s0x%08" PRIx32, y ? ", " : "{", rows[y]);
        }
        puts("},");
    }
    puts("};");
}

static void print_ground(bool mirrored) {
    puts("{");
    for (uint32_t row = 0; row < SKY_GROUND_ROWS; row++) {
        uint16_t cells[SKY_COLUMNS];
        sky_ground_row(row, mirrored, cells);
        for (int column = 0; column < SKY_COLUMNS; column++) {
            printf("%s%d", column ? ", " : "{", cells[column]);
        }
        puts("},");
    }
    puts("},");
}

int main(void) {
    puts("#include \"skyraid/rom/baked.h\"");
    print_tiles();
    puts("const uint16_t sky_baked_ground[2][SKY_GROUND_ROWS][SKY_COLUMNS] = {");
    print_ground(false);
    print_ground(true);
    puts("};");
    return fflush(stdout) || ferror(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
