/* The game kit: a window, drawing, input and textures around one world. Link with ntl::sdl.
 *
 * Thread: every call belongs to the thread that made the app, which should be the program's main
 * thread. A process has one app at a time, since SDL has one queue of events. */
#ifndef NTL_SDL_H
#define NTL_SDL_H

#include <ntl/sdl/app.h>
#include <ntl/sdl/audio.h>
#include <ntl/sdl/content.h>
#include <ntl/sdl/draw.h>
#include <ntl/sdl/input.h>
#include <ntl/sdl/part.h>
#include <ntl/sdl/picture.h>
#include <ntl/sdl/tilemap.h>

#endif
