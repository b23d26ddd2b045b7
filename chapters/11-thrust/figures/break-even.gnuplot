set title machine("break-even.txt")." ".system("sed -n '2s/# device:/and/p' break-even.txt")
set xlabel "floats"
set ylabel "microseconds"
set logscale xy
set xtics ("100" 1e2, "10,000" 1e4, "1 million" 1e6, "100 million" 1e8)
set xrange [90:1.1e8]
set rmargin 6
plot "break-even.txt" skip 3 using 1:2 with linespoints title "one core", \
     "" skip 3 using 1:3 with linespoints title "all cores", \
     "" skip 3 using 1:4 with linespoints title "device", \
     "" skip 3 using 1:5 with linespoints title "device, with the copy"
