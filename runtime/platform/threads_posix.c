#include "platform/threads.h"

#include <time.h>

enum {
    BRIEF_NANOSECONDS = 1000 * 1000,
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000
};

bool ntl_thread_start(ntl_thread *thread, void *(*run)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0) {
        return false;
    }
    bool started = pthread_attr_setstacksize(&attributes, NTL_WORKER_STACK_BYTES) == 0 &&
                   pthread_create(thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void ntl_thread_join(ntl_thread thread)
{
    pthread_join(thread, NULL);
}

uintptr_t ntl_thread_number(void)
{
    return (uintptr_t)pthread_self();
}

uint64_t ntl_steady_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

bool ntl_monitor_open(ntl_monitor *monitor)
{
    if (pthread_mutex_init(&monitor->mutex, NULL) != 0) {
        return false;
    }
    if (pthread_cond_init(&monitor->signal, NULL) != 0) {
        pthread_mutex_destroy(&monitor->mutex);
        return false;
    }
    return true;
}

void ntl_monitor_close(ntl_monitor *monitor)
{
    pthread_cond_destroy(&monitor->signal);
    pthread_mutex_destroy(&monitor->mutex);
}

void ntl_monitor_lock(ntl_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void ntl_monitor_unlock(ntl_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

void ntl_monitor_wake_all(ntl_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->signal);
}

void ntl_monitor_wait(ntl_monitor *monitor)
{
    pthread_cond_wait(&monitor->signal, &monitor->mutex);
}

bool ntl_monitor_wait_briefly(ntl_monitor *monitor)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_nsec += BRIEF_NANOSECONDS;
    until.tv_sec += until.tv_nsec / NANOSECONDS_PER_SECOND;
    until.tv_nsec %= NANOSECONDS_PER_SECOND;
    return pthread_cond_timedwait(&monitor->signal, &monitor->mutex, &until) != 0;
}
