/* Loaded before the C library, this makes a file system misbehave as $FAULT says. With $MOCK_PROC, the files
   `cgroup` and `mountinfo` of that directory stand for the process's own. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
enum { PATH = 4096, DESCRIPTORS = 4096 };

/* By descriptor: whether it has written to a part since it was last synced. */
static _Atomic char unsynced[DESCRIPTORS];

static int is_fault(const char *name) {
  const char *fault = getenv("FAULT");
  return fault && !strcmp(fault, name);
}

static int is_part(int fd, char path[PATH]) {
  char link[64];
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  ssize_t length = readlink(link, path, PATH - 1);
  if (length < 5) return 0;
  path[length] = 0;
  return !strcmp(path + length - 5, ".part");
}

ssize_t pwrite64(int fd, const void *bytes, size_t count, off64_t offset) {
  char path[PATH];
  if (fd < DESCRIPTORS && is_part(fd, path)) unsynced[fd] = 1;
  return REAL(pwrite64)(fd, bytes, count, offset);
}

/* Whether a write of this descriptor has failed. As on Lustre, that is told once, by fsync or by close. */
static int tell_failure(int fd) {
  if (fd < 0 || fd >= DESCRIPTORS || !unsynced[fd]) return 0;
  unsynced[fd] = 0;
  if (!is_fault("failed-write")) return 0;
  errno = EIO;
  return 1;
}

int close(int fd) {
  int has_failed = tell_failure(fd);
  int result = REAL(close)(fd);
  return has_failed ? -1 : result;
}

int fsync(int fd) {
  char path[PATH];
  if (tell_failure(fd)) return -1;
  if (is_part(fd, path)) {
    if (is_fault("delete") && unlink(path)) abort();
    if (is_fault("truncate") && truncate(path, 9)) abort();
    if (is_fault("overwrite") && REAL(pwrite64)(fd, "overwritten", 11, 0) != 11) abort();
  }
  return REAL(fsync)(fd);
}

int open64(const char *path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  int mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0;
  va_end(rest);
  char mocked[PATH];
  const char *mock = getenv("MOCK_PROC");
  if (mock && (!strcmp(path, "/proc/self/cgroup") || !strcmp(path, "/proc/self/mountinfo"))) {
    snprintf(mocked, sizeof mocked, "%s%s", mock, strrchr(path, '/'));
    path = mocked;
  }
  return REAL(open64)(path, flags, mode);
}
