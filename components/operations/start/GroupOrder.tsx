import ArrowBack from '@mui/icons-material/ArrowBack';
import Box from '@mui/material/Box';
import IconButton from '@mui/material/IconButton';
import Paper from '@mui/material/Paper';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';

const TILE = { display: 'flex', alignItems: 'center', gap: 0.5, height: 34, px: 1 };

export function GroupOrder({
  names,
  onChange,
}: {
  names: string[];
  onChange: (names: string[]) => void;
}): ReactNode {
  return (
    <Box sx={{ display: 'grid', gap: 1 }}>
      <Typography variant="h3">Order in a cluster</Typography>
      <Box
        component="ol"
        aria-label="Order in a cluster"
        sx={{ display: 'flex', flexWrap: 'wrap', gap: 1, m: 0, p: 0 }}
      >
        <Paper component="li" variant="outlined" sx={TILE}>
          1. The control plane
        </Paper>
        {names.map((name, index) => (
          <Paper key={name} component="li" variant="outlined" sx={TILE}>
            {index + 2}. {name}
            {index > 0 && (
              <IconButton
                aria-label={`Move ${name} earlier`}
                onClick={() => onChange(names.toSpliced(index, 1).toSpliced(index - 1, 0, name))}
              >
                <ArrowBack fontSize="small" />
              </IconButton>
            )}
          </Paper>
        ))}
      </Box>
    </Box>
  );
}
