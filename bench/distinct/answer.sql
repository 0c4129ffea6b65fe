SELECT count(*), sum(hash(quantity, parts)) FROM 'out/result.csv';
