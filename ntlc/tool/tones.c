#include "tones.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    RATE = 22050,
    LOUDEST = 12000,
    /* Samples over which it rises, so that it does not click. */
    ATTACK = 40
};

static const double FULL_TURN = 6.283185307179586;

static char *put_number(char *at, uint32_t number, int bytes)
{
    for (int i = 0; i < bytes; i++) {
        *at++ = (char)(number >> (8 * i) & UINT8_MAX);
    }
    return at;
}

static char *put_tag(char *at, const char *tag)
{
    memcpy(at, tag, 4);
    return at + 4;
}

void tone_write(char file[TONE_FILE_BYTES], double first_hertz, double second_hertz)
{
    char *at = put_number(put_tag(file, "RIFF"), TONE_FILE_BYTES - 8, 4);
    at = put_number(put_tag(put_tag(at, "WAVE"), "fmt "), 16, 4);
    at = put_number(put_number(at, 1, 2), 1, 2);           /* PCM, in one channel */
    at = put_number(put_number(at, RATE, 4), 2 * RATE, 4); /* samples and bytes in a second */
    at = put_number(put_number(at, 2, 2), 16, 2);          /* bytes and bits in a sample */
    at = put_number(put_tag(at, "data"), 2 * TONE_SAMPLES, 4);
    double phase = 0;
    for (int i = 0; i < TONE_SAMPLES; i++) {
        double left = 1 - (double)i / TONE_SAMPLES;
        double level = LOUDEST * left * left * fmin((double)i / ATTACK, 1);
        phase += FULL_TURN * (i < TONE_SAMPLES / 4 ? first_hertz : second_hertz) / RATE;
        at = put_number(at, (uint32_t)(int32_t)(level * sin(phase)), 2);
    }
}
