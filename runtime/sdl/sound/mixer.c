#include "mixer.h"

#include <assert.h>
#include <math.h>

enum {
    /* Gains are worked out once for so many frames, and go in a straight line in between. */
    BLOCK = 64,
    FRACTION_BITS = 32
};

static const float SHORTEST_RAMP = 0.005F;
static const float FULL_SCALE = 32767;
/* Music and loops that are louder than this must leave the rest to the one-off sounds. */
static const float LASTING_SHARE = 0.75F;
/* In this time a gain that was turned down grows by a factor of e. */
static const float LIMIT_RECOVERY_SECONDS = 0.15F;

typedef struct bus {
    float samples[2 * BLOCK];
} bus;

typedef struct glide {
    ntl_gains now, step;
} glide;

typedef struct block {
    size_t frames;
    float groups_before[NTL_MOST_GROUPS], groups_after[NTL_MOST_GROUPS];
} block;

static ntl_ramp steady(float value)
{
    return (ntl_ramp){value, value, 0};
}

void ntl_mixer_open(ntl_mixer *mixer, int rate)
{
    *mixer = (ntl_mixer){.rate = rate, .one_off_limit = 1, .total_limit = 1};
    for (size_t i = 0; i < NTL_MOST_GROUPS; i++) {
        mixer->groups[i].volume = steady(1);
    }
}

static float step_for(const ntl_mixer *mixer, float distance, float seconds)
{
    return fabsf(distance) / (fmaxf(seconds, SHORTEST_RAMP) * (float)mixer->rate);
}

void ntl_ramp_to(const ntl_mixer *mixer, ntl_ramp *ramp, float target, float seconds)
{
    if (target != ramp->target) {
        ramp->target = target;
        ramp->step = step_for(mixer, target - ramp->value, seconds);
    }
}

static void advance(ntl_ramp *ramp, size_t frames)
{
    float way = ramp->step * (float)frames;
    ramp->value = ramp->value < ramp->target ? fminf(ramp->value + way, ramp->target)
                                             : fmaxf(ramp->value - way, ramp->target);
}

bool ntl_levels_are_paused(const ntl_mixer *mixer, const ntl_levels *levels)
{
    return levels->is_held || mixer->groups[levels->group].is_paused ||
           mixer->groups[NTL_MASTER_GROUP].is_paused;
}

ntl_levels ntl_levels_begin(const ntl_mixer *mixer, size_t group, float volume, ntl_gains gains,
                            float fade, bool is_cut)
{
    ntl_levels levels = {.volume = steady(fade > 0 || is_cut ? 0 : volume),
                         .left = steady(gains.left),
                         .right = steady(gains.right),
                         .gate = steady(1),
                         .group = group};
    ntl_ramp_to(mixer, &levels.volume, volume, fade);
    return levels;
}

void ntl_levels_aim(const ntl_mixer *mixer, ntl_levels *levels, ntl_gains gains)
{
    ntl_ramp_to(mixer, &levels->left, gains.left, 0);
    ntl_ramp_to(mixer, &levels->right, gains.right, 0);
}

void ntl_levels_end(const ntl_mixer *mixer, ntl_levels *levels, float seconds)
{
    ntl_ramp *volume = &levels->volume;
    volume->step =
        fmaxf(step_for(mixer, volume->value, seconds), levels->is_ending ? volume->step : 0);
    volume->target = 0;
    levels->is_ending = true;
}

bool ntl_levels_are_over(const ntl_levels *levels)
{
    return levels->is_ending && (levels->volume.value == 0 || levels->gate.value == 0);
}

ntl_voice *ntl_mixer_take_voice(ntl_mixer *mixer, const int16_t *samples, uint32_t frames)
{
    ntl_voice *taken = NULL;
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (!voice->samples) {
            taken = voice;
            break;
        }
        if (voice->levels.is_ending &&
            (!taken || voice->levels.volume.value < taken->levels.volume.value)) {
            taken = voice;
        }
    }
    assert(taken && frames);
    *taken = (ntl_voice){.samples = samples, .frames = frames, .serial = ++mixer->starts};
    return taken;
}

void ntl_voice_set_pitch(ntl_voice *voice, float pitch)
{
    voice->step = (uint64_t)ldexp(pitch, FRACTION_BITS);
}

void ntl_mixer_forget(ntl_mixer *mixer, const int16_t *samples)
{
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (voice->samples == samples) {
            voice->samples = NULL;
        }
    }
}

static ntl_gains gains_of(const ntl_levels *levels, const float *groups)
{
    float gain = levels->volume.value * levels->gate.value * groups[levels->group] / FULL_SCALE;
    return (ntl_gains){gain * levels->left.value, gain * levels->right.value};
}

/* False while it waits, and then its fades wait too. */
static bool advance_levels(const ntl_mixer *mixer, ntl_levels *levels, const block *part,
                           glide *gains)
{
    ntl_ramp_to(mixer, &levels->gate, ntl_levels_are_paused(mixer, levels) ? 0 : 1, 0);
    if (levels->gate.value == 0 && levels->gate.target == 0) {
        return false;
    }
    ntl_gains before = gains_of(levels, part->groups_before);
    advance(&levels->volume, part->frames);
    advance(&levels->left, part->frames);
    advance(&levels->right, part->frames);
    advance(&levels->gate, part->frames);
    ntl_gains after = gains_of(levels, part->groups_after);
    float frames = (float)part->frames;
    *gains = (glide){before,
                     {(after.left - before.left) / frames, (after.right - before.right) / frames}};
    return true;
}

static void add_frame(bus *sum, size_t frame, float left, float right, glide *gains)
{
    sum->samples[2 * frame] += left * gains->now.left;
    sum->samples[2 * frame + 1] += right * gains->now.right;
    gains->now.left += gains->step.left;
    gains->now.right += gains->step.right;
}

/* False at the end of its samples. */
static bool add_voice(bus *sum, ntl_voice *voice, size_t frames, glide gains)
{
    const uint64_t length = (uint64_t)voice->frames << FRACTION_BITS;
    const int16_t *last = voice->samples + 2 * (size_t)(voice->frames - 1);
    const int16_t *after_last = voice->loops ? voice->samples : last;
    for (size_t i = 0; i < frames; i++) {
        const int16_t *at = voice->samples + 2 * (size_t)(voice->position >> FRACTION_BITS);
        const int16_t *next = at == last ? after_last : at + 2;
        float share = (float)(uint32_t)voice->position * 0x1p-32F;
        add_frame(sum, i, (float)at[0] + (float)(next[0] - at[0]) * share,
                  (float)at[1] + (float)(next[1] - at[1]) * share, &gains);
        voice->position += voice->step;
        if (voice->position >= length) {
            if (!voice->loops) {
                return false;
            }
            voice->position %= length;
        }
    }
    return true;
}

/* The greatest gain up to `gain` with which `added` on top of `base` stays in range. */
static float fit(float gain, float base, float added)
{
    float toward = added < 0 ? -base : base;
    float room = 1 - (toward < LASTING_SHARE ? toward : LASTING_SHARE);
    return fabsf(added) * gain > room ? room / fabsf(added) : gain;
}

static float recover(float gain, float share)
{
    float higher = gain + gain * share;
    return higher < 1 ? higher : 1;
}

/* A din of one-off sounds is turned down by itself, so that it does not drown the rest. */
static void write_limited(ntl_mixer *mixer, int16_t *stream, size_t frames, const bus *lasting,
                          const bus *one_offs)
{
    float share = 1 / (LIMIT_RECOVERY_SECONDS * (float)mixer->rate);
    for (size_t i = 0; i < 2 * frames; i += 2) {
        const float *base = lasting->samples + i;
        const float *added = one_offs->samples + i;
        float own = recover(mixer->one_off_limit, share);
        own = mixer->one_off_limit = fit(fit(own, base[0], added[0]), base[1], added[1]);
        float left = base[0] + added[0] * own;
        float right = base[1] + added[1] * own;
        float all = recover(mixer->total_limit, share);
        all = mixer->total_limit = fit(fit(all, 0, left), 0, right);
        stream[i] = (int16_t)lrintf(left * all * FULL_SCALE);
        stream[i + 1] = (int16_t)lrintf(right * all * FULL_SCALE);
    }
}

static void read_groups(const ntl_mixer *mixer, float *gains)
{
    float master = gains[NTL_MASTER_GROUP] = mixer->groups[NTL_MASTER_GROUP].volume.value;
    for (size_t i = NTL_MASTER_GROUP + 1; i < NTL_MOST_GROUPS; i++) {
        gains[i] = master * mixer->groups[i].volume.value;
    }
}

static void run_block(ntl_mixer *mixer, int16_t *stream, size_t frames)
{
    block part = {.frames = frames};
    read_groups(mixer, part.groups_before);
    for (size_t i = 0; i < NTL_MOST_GROUPS; i++) {
        advance(&mixer->groups[i].volume, frames);
    }
    read_groups(mixer, part.groups_after);

    bus lasting = {0};
    bus one_offs = {0};
    glide gains;
    if (advance_levels(mixer, &mixer->music, &part, &gains)) {
        for (size_t i = 0; i < frames; i++) {
            add_frame(&lasting, i, stream[2 * i], stream[2 * i + 1], &gains);
        }
    }
    for (ntl_voice *voice = mixer->voices; voice < mixer->voices + NTL_VOICES; voice++) {
        if (!voice->samples) {
            continue;
        }
        bool goes_on = !advance_levels(mixer, &voice->levels, &part, &gains) ||
                       add_voice(voice->is_one_off ? &one_offs : &lasting, voice, frames, gains);
        if (!goes_on || ntl_levels_are_over(&voice->levels)) {
            voice->samples = NULL;
        }
    }
    write_limited(mixer, stream, frames, &lasting, &one_offs);
}

void ntl_mixer_run(ntl_mixer *mixer, int16_t *stream, size_t frames)
{
    for (size_t done = 0; done < frames; done += BLOCK) {
        run_block(mixer, stream + 2 * done, frames - done < BLOCK ? frames - done : BLOCK);
    }
}
