#include "spelling.h"

#include <SDL.h>
#include <stdbool.h>

enum {
    LONGEST_NAME = 63,
    MOST_CHOICES = 12
};

/* Edits between two names, with case ignored and a swap of neighbours counted as one. */
static size_t edits_between(const char *word, const char *name)
{
    size_t rows = strlen(word);
    size_t columns = strlen(name);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME) {
        return SIZE_MAX;
    }
    uint8_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            int least = (int)(i + j);
            if (i && j) {
                least = edits[i - 1][j - 1] + (SDL_strncasecmp(&word[i - 1], &name[j - 1], 1) != 0);
                least = SDL_min(least, SDL_min(edits[i - 1][j], edits[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 &&
                SDL_strncasecmp((char[]){word[i - 1], word[i - 2], 0}, &name[j - 2], 2) == 0) {
                least = SDL_min(least, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = (uint8_t)least;
        }
    }
    return edits[rows][columns];
}

ntl_spelling ntl_spelling_start(const char *word)
{
    return (ntl_spelling){.word = word, .distance = (strlen(word) + 1) / 3 + 1};
}

void ntl_spelling_offer(ntl_spelling *spelling, const char *name)
{
    size_t distance = edits_between(spelling->word, name);
    if (distance < spelling->distance) {
        spelling->distance = distance;
        SDL_strlcpy(spelling->nearest, name, sizeof spelling->nearest);
    }
    SDL_strlcat(spelling->choices, spelling->count++ ? ", " : "", sizeof spelling->choices);
    SDL_strlcat(spelling->choices, name, sizeof spelling->choices);
}

const char *ntl_spelling_advice(ntl_spelling *spelling)
{
    bool all_fit = strlen(spelling->choices) + 1 < sizeof spelling->choices;
    if (spelling->nearest[0]) {
        SDL_snprintf(spelling->advice, sizeof spelling->advice, "; did you mean '%s'?",
                     spelling->nearest);
    } else if (spelling->count && spelling->count <= MOST_CHOICES && all_fit) {
        SDL_snprintf(spelling->advice, sizeof spelling->advice, "; the choices are %s",
                     spelling->choices);
    }
    return spelling->advice;
}
