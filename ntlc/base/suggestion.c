#include "suggestion.h"

#include "characters.h"

#include <string.h>

enum {
    /* Longer names are pasted, not typed. */
    MAX_LENGTH = 64,
    /* Several times what is ever printed. */
    MAX_DIAGNOSTICS = 400,
};

static size_t smaller(size_t left, size_t right)
{
    return left < right ? left : right;
}

/* Counts insertions, deletions, replacements and swaps of neighbors, ignoring case. */
static size_t edit_distance(const char *left, size_t rows, const char *right, size_t columns)
{
    size_t table[3][MAX_LENGTH + 1] = {{0}};
    for (size_t j = 0; j <= columns; j++) {
        table[0][j] = j;
    }
    for (size_t i = 1; i <= rows; i++) {
        size_t *row = table[i % 3];
        const size_t *above = table[(i + 2) % 3];
        const size_t *two_above = table[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= columns; j++) {
            bool differs = ascii_lower(left[i - 1]) != ascii_lower(right[j - 1]);
            row[j] = smaller(smaller(above[j], row[j - 1]) + 1, above[j - 1] + differs);
            if (i > 1 && j > 1 && ascii_lower(left[i - 1]) == ascii_lower(right[j - 2]) &&
                ascii_lower(left[i - 2]) == ascii_lower(right[j - 1])) {
                row[j] = smaller(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return table[rows % 3][columns];
}

struct suggestion suggestion_start(struct diagnostic *diagnostic, const char *word)
{
    size_t length = strlen(word);
    return (struct suggestion){
        .diagnostic = diagnostic,
        .word = word,
        .distance = (length + 1) / 3 + 1,
        .is_wanted = length <= MAX_LENGTH && diagnostic->sequence < MAX_DIAGNOSTICS,
    };
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    size_t length = strlen(suggestion->word);
    size_t candidate_length = strlen(candidate);
    size_t gap = length + candidate_length - 2 * smaller(length, candidate_length);
    if (!suggestion->is_wanted || candidate_length > MAX_LENGTH || gap >= suggestion->distance ||
        strcmp(candidate, suggestion->word) == 0) {
        return;
    }
    size_t distance = edit_distance(suggestion->word, length, candidate, candidate_length);
    if (distance < suggestion->distance) {
        suggestion->distance = distance;
        diagnostic_hint(suggestion->diagnostic, "did you mean '%s'?", candidate);
    }
}
