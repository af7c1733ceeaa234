/* The sounds of a new game, which are computed so that NTL's sources hold no recording. */
#ifndef NTL_TOOL_TONES_H
#define NTL_TOOL_TONES_H

#include <stddef.h>

enum {
    TONE_SAMPLES = 4410,
    TONE_FILE_BYTES = 44 + 2 * TONE_SAMPLES
};

/* Writes a WAV file of a note that dies away, and changes its pitch after a quarter of its time. */
void tone_write(char file[TONE_FILE_BYTES], double first_hertz, double second_hertz);

#endif
