/* Comparing two texts by their characters alone, whatever their order. */
#include "facts.h"

typedef struct { uint32_t *codes; int32_t count; } Codes;

/* Take out of each text the characters that the other has too, as often as it has them.
 * `tally` has a zero for each code of Unicode, before and after. */
EXPORT void cancel_common(Codes *one, Codes *other, int32_t *tally) {
    int kept = 0;
    for (int at = 0; at < other->count; at++) tally[other->codes[at]]++;
    for (int at = 0; at < one->count; at++) {
        uint32_t code = one->codes[at];
        if (tally[code]) tally[code]--;
        else one->codes[kept++] = code;
    }
    one->count = kept, kept = 0;
    for (int at = 0; at < other->count; at++) {
        uint32_t code = other->codes[at];
        if (tally[code]) tally[code]--, other->codes[kept++] = code;
    }
    other->count = kept;
}
