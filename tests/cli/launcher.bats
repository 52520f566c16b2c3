# cuda-emu: its exit status, its reports, and the processes below it.
# shellcheck disable=SC2016 # a $ in a command for another shell, or in a jq filter, is not for this one
load ../helpers

PROGRAM=$BATS_FILE_TMPDIR/program

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    write program.cu '#include <signal.h>' '#include <unistd.h>' \
        '__global__ void count(int* x) { *x += 1; }' \
        '__global__ void at(int* x, int i) { x[i] = 1 << i; }' \
        '__global__ void shuffle() { __shfl_down_sync(1, 0, 1); }' \
        '__global__ void insist(int ok) { assert(ok); }' \
        'int main(int argc, char** argv) { int *x, *m; cudaMalloc(&x, 400); cudaMallocManaged(&m, 4);' \
        'for (int i = 1; i < argc; ++i) { auto is = [&](const char* word) { return strcmp(argv[i], word) == 0; };' \
        'if (is("race")) cudaMemset(x, 0, 4), count<<<2, 1>>>(x);' \
        'if (is("uninitialized")) count<<<1, 1>>>(x), cudaMemcpy(new int, x, 4, cudaMemcpyDeviceToHost);' \
        'if (is("past")) at<<<1, 1>>>(x + 100, 0);' \
        'if (is("shuffle")) shuffle<<<1, 1>>>();' \
        'if (is("sound")) at<<<1, 1>>>(x, 0);' \
        'if (is("early")) at<<<1, 1>>>(m, 0), printf("%d\n", *m);' \
        'if (is("free")) cudaFree(&i);' \
        'if (is("assert")) insist<<<1, 1>>>(0);' \
        'if (is("refused")) at<<<1, 2000>>>(x, 0);' \
        'if (is("ask")) cudaGetLastError();' \
        'if (is("crash")) raise(SIGKILL);' \
        'if (is("wait")) fclose(fopen("waiting", "w")), pause();' \
        'cudaDeviceSynchronize(); } }'
    "$EMULATOR/bin/nvcc" program.cu -o program
}

emu() { run "$CUDA_EMU" --report=report.json --junit=report.xml "$@"; }

# report_has FILTER: both files are whole, agree on the result, and the JSON satisfies the filter.
report_has() {
    local failures
    failures=$(xmllint --xpath 'count(//failure) = /testsuites/@failures and count(//failure) > 0' report.xml)
    run cat report.json
    expect_json --argjson failed "$failures" ".schema == 1 and (.result == \"FAIL\") == \$failed and ($1)"
}

await() { timeout 60 sh -c 'until [ -e "$0" ]; do sleep 0.02; done' "$1"; }
none_is_left() { run -1 pgrep -f "$BATS_TEST_TMPDIR/marker"; }

@test "a sound run passes, and its last line says that it was emulated" {
    emu "$PROGRAM" sound
    expect 0
    [[ ${lines[-1]} == *'PASS (emulated on the CPU; no GPU was tested): 0 errors and 0 notes, and 1 CUDA program ran.' ]]
    report_has '. == {schema: 1, result: "PASS", exit_status: 0, timed_out: false, findings: [], kernels: []}'
}

@test "each mistake has its kind, kernel and line, though the harness hides all that it could" {
    for case in race:race:count:3 uninitialized:uninitialized:count:3 past:bad-access:at:4 early:missing-wait:at:14 free:bad-call::15 \
        assert:assert:insist:6 refused:bad-launch:at:17; do
        IFS=: read -r mistake kind kernel line <<<"$case"
        emu env -i /bin/sh -c '"$0" "$1" >/dev/null 2>&1; exit 0' "$PROGRAM" "$mistake"
        expect 1 "error: $kind at " '1 error and'
        report_has ".exit_status == 0 and ([.findings[] | select(.severity == \"error\")][0] | .kind == \"$kind\" and (.kernel // \"\") == \"$kernel\"
            and (.file | endswith(\"program.cu\")) and .line == $line and .count >= 1 and .message != null)"
    done
}

@test "a note passes, repeats are counted, and a refusal that is asked for is none" {
    emu "$PROGRAM" shuffle refused ask
    expect 0 '0 errors and 1 note'
    report_has '.result == "PASS" and [.findings[].severity] == ["note"]'
    emu sh -c '"$0" free free free; "$0" free' "$PROGRAM"
    report_has '[.findings[].count] == [4]'
}

@test "a syntax error, a wrong answer, a crash and a timeout can be told apart" {
    write 'lab one/a.cu' '' 'int x = slip;'
    emu sh -c 'cd "lab one"; nvcc -c a.cu; true'
    expect 1
    report_has '.findings | length == 1 and (.[0] | .kind == "compile" and .file == "lab one/a.cu" and .line == 2)'
    write a.cu 'void absent();' 'int main() { absent(); }'
    emu nvcc a.cu
    report_has '.findings[0] | .kind == "compile" and (.message | contains("absent"))'
    emu sh -c '"$0" sound; exit 3' "$PROGRAM"
    expect 3
    report_has '.exit_status == 3 and .findings == []'
    emu "$PROGRAM" race refused crash
    expect 137
    report_has '.exit_status == 137 and [.findings[].kind] == ["race", "bad-launch"]'
    emu --timeout=0.5 "$PROGRAM" race wait
    expect 1 'the time ran out'
    report_has '.timed_out and [.findings[].kind] == ["race"]'
    emu ./absent
    expect 127 'cannot run ./absent'
    report_has '.exit_status == 127'
}

@test "a bad option and a build's trial compiles are no findings, and plain C++ counts only if the build fails" {
    small_kernel a.cu
    write b.cpp 'int x = slip;'
    write CMakeLists.txt 'cmake_minimum_required(VERSION 3.25)' 'project(p CUDA)' 'include(CheckSourceCompiles)' 'check_source_compiles(CUDA "slip" WORKS)'
    emu sh -c 'nvcc --bogus a.cu; nvcc -Xcompiler -fbogus a.cu; nvcc a.cu -labsent; echo slip | nvcc -x cu -c -; g++ -c b.cpp; cmake -B build'
    expect 0 'WORKS - Failed' 'no CUDA program ran'
    report_has '.findings == []'
    emu g++ -c b.cpp
    report_has '.findings[0] | .kind == "compile" and .file == "b.cpp"'
}

@test "only a build system's trial goes unheard, whatever a program's files are called" {
    mkdir CompilerIdeas
    cp "$PROGRAM.cu" CompilerIdeas/conftest.cu
    for source in conftest.cu "/dev/..$PWD/CompilerIdeas/conftest.cu" '-x cu - <conftest.cu'; do
        emu sh -c "cd CompilerIdeas; nvcc $source && ./a.out race; true"
        report_has '[.findings[].kind] == ["race"]'
    done
}

@test "a build that fails is one finding at the user's line, though the grader ends with 0" {
    write link.cpp 'void launch();' 'int main() { launch(); }'
    write twice.cu 'enum E { A };' 'enum E { B };'
    write sort.cu '#include <algorithm>' 'struct S {} s;' 'void f() { std::max(s, s); }'
    write fft.cpp '#include <cuda_runtime.h>' '#include <cufft.h>' 'cufftHandle plan;'
    for case in 'g++ link.cpp -lcudart|compile|null' 'nvcc absent.cu|compile|null' 'nvcc -c twice.cu|compile|2' 'nvcc -c sort.cu|compile|3' \
        'g++ -c fft.cpp|unsupported|3'; do
        IFS='|' read -r command kind line <<<"$case"
        emu sh -c "$command; true"
        report_has "[.findings[] | [.kind, .line]] == [[\"$kind\", $line]]"
    done
}

@test "a crash in host code fails the run though the grader ends with 0, unless a handler or a death test awaits it" {
    write a.cu '#include <signal.h>' '#include <sys/wait.h>' '#include <unistd.h>' 'int* volatile nowhere;' \
        'int main(int, char** argv) { if (!strcmp(argv[1], "handled")) signal(SIGSEGV, [](int) { _exit(0); }); cudaFree(0);' \
        'if (!strcmp(argv[1], "forked") && fork() != 0) return wait(0) < 0; *nowhere = 1; }'
    "$EMULATOR/bin/nvcc" a.cu
    emu sh -c './a.out plain; true'
    report_has '.exit_status == 0 and [.findings[] | [.kind, .severity]] == [["bad-access", "error"]]'
    emu sh -c './a.out handled && ./a.out forked'
    report_has '.result == "PASS"'
}

@test "what went unchecked is a note: a launch that was refused, and a build with AddressSanitizer" {
    run "$CUDA_EMU" "$PROGRAM" refused
    expect 0 'note: bad-launch' '0 errors and 1 note'
    run "$CUDA_EMU" "$PROGRAM" refused ask
    expect 0 '0 errors and 0 notes'
    emu sh -c 'nvcc -Xcompiler -fsanitize=address "$0.cu" && ./a.out race' "$PROGRAM"
    report_has '.findings | length == 1 and (.[0] | .severity == "note" and (.message | contains("not checked for races")))'
}

@test "a program that cannot read cuda-emu's environment, as in another account, does not run unheard" {
    cp /bin/sh cuda-emu
    run env -i ./cuda-emu -c 'env -i "$0" race; exit' "$PROGRAM"
    expect 1 'cannot hear this program'
    refute 'error: race'
}

@test "with a report the checks are full and strict, whatever the environment says" {
    CUDA_EMU_CHECK=basic CUDA_EMU_STRICT=0 emu "$PROGRAM" race assert
    report_has '[.findings[].kind] == ["race", "assert"]'
    run "$CUDA_EMU" "$PROGRAM" assert
    expect 0
}

@test "a grader that compares all output gets none of the emulator's remarks" {
    run "$CUDA_EMU" sh -c '"$0" sound shuffle >printed 2>&1' "$PROGRAM"
    expect 0 'note: uninitialized'
    [[ ! -s printed ]]
}

@test "no process is left: after a timeout, a signal, a kill, or the command's own end" {
    script marker 'trap "" TERM INT' 'touch waiting' 'while :; do sleep 1; done'
    stray="setsid $PWD/marker & $PWD/marker"
    emu --timeout=0.3 sh -c "$stray"
    expect 1
    none_is_left
    emu sh -c "$stray &"
    expect 0 'outlived it'
    none_is_left
    for signal in INT:130 TERM:143 KILL:137; do
        rm -f waiting report.*
        "$CUDA_EMU" --report=report.json --junit=report.xml sh -c "'$PROGRAM' race; $stray" 2>said 3>&- &
        await waiting
        report_has '.result == "FAIL" and .exit_status == null'
        kill "-${signal%:*}" $!
        wait $! || ended=$?
        [[ $ended == "${signal#*:}" ]]
        timeout 60 sh -c 'until grep -q "run was interrupted" said; do sleep 0.02; done'
        report_has '.result == "FAIL" and (.timed_out | not) and [.findings[].kind] == ["race"]'
        none_is_left
    done
}

@test "Ctrl-C at a terminal reaches the command and ends the script around it, and the reports are still written" {
    run timeout 60 "$TOOLS/python/bin/python3" -c 'if True:
        import os, pty, signal, sys, time
        signal.signal(signal.SIGINT, signal.SIG_DFL) # a job in the background ignores it
        child, terminal = pty.fork()
        if child == 0: os.execv(sys.argv[1], sys.argv[1:])
        while not os.path.exists("waiting"): time.sleep(0.02)
        os.write(terminal, b"\x03")
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))' /bin/bash -c '"$@"; touch went-on' - \
        "$CUDA_EMU" --report=report.json --junit=report.xml "$PROGRAM" race wait
    expect 0 -2
    [[ ! -e went-on ]]
    report_has '.exit_status == 130 and [.findings[].kind] == ["race"]'
}

@test "two runs at once do not hear each other, and an outer run hears an inner one" {
    "$CUDA_EMU" --report=other.json "$PROGRAM" race wait 3>&- &
    await waiting
    emu "$PROGRAM" sound
    kill $!
    wait $! || true
    report_has '.result == "PASS"'
    jq -e '[.findings[].kind] == ["race"]' other.json
    emu sh -c 'cuda-emu --report=inner.json "$0" past; cuda-emu --report=sound.json "$0" sound' "$PROGRAM"
    report_has '[.findings[].kind] == ["bad-access"]'
    jq -e '.result == "PASS"' sound.json
    emu --timeout=1 cuda-emu sh -c '"$0" race; trap "" TERM; sleep 50' "$PROGRAM"
    report_has '.timed_out and [.findings[].kind] == ["race"]'
}

@test "a run whose findings were lost does not pass" {
    emu sh -c 'rm "$CUDA_EMU_RUN"; "$0" race; true' "$PROGRAM"
    expect 1 'findings were lost'
    report_has '.result == "FAIL"'
    mkdir gone
    run "$CUDA_EMU" --report=gone/report.json rm -r gone
    expect 1 'FAIL (emulated' 'a report could not be written'
}

@test "a user's text stays text in both reports" {
    name=$'<a&b> "é\U1F600.cu'
    write "$name" $'#error ]]></failure>\\ \x01\xff'
    emu nvcc -c "$name"
    jq -e --arg name "$name" '.findings[0] | .file == $name and (.message | contains("]]></failure>\\"))' report.json
    [[ $(xmllint --xpath 'string(//testcase[2]/@file)' report.xml) == "$name" ]]
}

@test "--profile gives each program's kernels as the profile's JSON has them" {
    CUDA_EMU_PROFILE=own.json emu --profile "$PROGRAM" sound race
    expect 1 "kernel 'at', 1.0 (1.0 would do) sectors a global store"
    jq -e --slurpfile own own.json '(.kernels | length) == 2 and .kernels == $own[0].kernels' report.json
    emu --profile sh -c '"$0" sound; "$0"; "$0" sound' "$PROGRAM"
    report_has '[.kernels[].name] == ["at", "at"]'
}

@test "bad usage gives 2, names the cause, and runs nothing" {
    mkdir folder
    for case in '--bogus|unknown option' '--timeout=soon|number of seconds' '--timeout=0|number of seconds' '--report|needs a value' \
        '--report=absent/r.json|No such file' '--junit=folder|Is a directory' '--report=a --junit=./a|the same file'; do
        read -ra options <<<"${case%|*}"
        run "$CUDA_EMU" "${options[@]}" touch ran
        expect 2 "${case#*|}"
    done
    run "$CUDA_EMU"
    expect 2 'name a command'
    [[ $(ls) == $'folder\nsystem' ]]
}

@test "the command keeps its input and output, and finds no other toolkit" {
    run --separate-stderr "$CUDA_EMU" -- sh -c 'cat; command -v nvcc; echo "$CUDA_HOME"' <<<typed
    [[ $output == "typed"$'\n'"$EMULATOR/bin/nvcc"$'\n'"$EMULATOR" ]]
    run --separate-stderr "$CUDA_EMU" --report=- true
    expect_json '.result == "PASS"'
}
