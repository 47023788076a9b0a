name: Best Tetromino
uuid: @UUID@
source: After Baekjoon Online Judge, problem 14500
validation: default
