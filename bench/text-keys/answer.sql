SELECT count(*), sum(hash(branch, reference, note, list_sort(items))) FROM 'out/result.ndjson';
