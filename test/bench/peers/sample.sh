# sample.sh MODEL DATA STEM DRAWS: four chains of a compiled CmdStan model, all at once.
pids=
for chain in 1 2 3 4; do
  "$1" sample num_warmup=500 num_samples="$4" id=$chain random seed=1 data file="$2" \
    output refresh=0 file="$3_$chain.csv" &
  pids="$pids $!"
done
for pid in $pids; do wait "$pid" || exit 1; done
