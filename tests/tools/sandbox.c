/* Usage: sandbox PROGRAM [ARGUMENT...]
 * Runs a program as the strictest judges do: with no threads, in 256 MiB of address space, and
 * killed for the system calls that DMOJ or isolate forbid. Linux only. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Steps of a seccomp filter. ON returns the action if the loaded field has that value. */
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define ON(value, action) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, 1), RETURN(action)

int main(int argc, char **argv) {
    struct sock_filter rules[] = {
        LOAD(nr),
        ON(SYS_clone, SECCOMP_RET_ERRNO | EAGAIN),
        ON(SYS_clone3, SECCOMP_RET_ERRNO | EAGAIN),
        ON(SYS_fadvise64, SECCOMP_RET_KILL_PROCESS),
        ON(SYS_sched_setaffinity, SECCOMP_RET_KILL_PROCESS),
        ON(SYS_io_uring_setup, SECCOMP_RET_KILL_PROCESS),
        ON(SYS_tee, SECCOMP_RET_KILL_PROCESS),
        ON(SYS_splice, SECCOMP_RET_KILL_PROCESS),
        ON(SYS_flock, SECCOMP_RET_KILL_PROCESS),
        /* Any other call is allowed, except fcntl with a command that takes a lock. */
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_fcntl, 1, 0),
        RETURN(SECCOMP_RET_ALLOW),
        LOAD(args[1]),
        ON(F_SETLK, SECCOMP_RET_KILL_PROCESS),
        ON(F_SETLKW, SECCOMP_RET_KILL_PROCESS),
        RETURN(SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {sizeof rules / sizeof rules[0], rules};
    const struct rlimit address_space = {256 << 20, 256 << 20};
    if (argc > 1 && setrlimit(RLIMIT_AS, &address_space) == 0 &&
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) {
        execvp(argv[1], argv + 1);
    }
    perror("sandbox");
    return 125;
}
