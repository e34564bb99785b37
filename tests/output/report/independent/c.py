# %%
A = X.T @ X + 1.0 * np.eye(2)
b = X.T @ y
ridge_system = (A, b)
print(A, b)
# %%
l11 = np.sqrt(A[0, 0])
l21 = A[1, 0] / l11
l22 = np.sqrt(A[1, 1] - l21**2)
L = np.array([[l11, 0.0], [l21, l22]])
# %%
z1 = b[0] / l11
z2 = (b[1] - l21 * z1) / l22
z = np.array([z1, z2])
# %%
w2 = z2 / l22
w1 = (z1 - l21 * w2) / l11
w_ridge = np.array([w1, w2])
# %%
w_ols = np.linalg.solve(X.T @ X, X.T @ y)
print(np.linalg.norm(w_ols), np.linalg.norm(w_ridge))
# %%
M = my.X.T @ my.X + my.lam * np.eye(2)
v = my.X.T @ my.y
a = np.sqrt(M[0, 0])
c = M[1, 0] / a
my_L = np.array([[a, 0], [c, np.sqrt(M[1, 1] - c**2)]])
my_z = np.linalg.solve(my_L, v)
my_w = np.linalg.solve(my_L.T, my_z)
# %%
def cholesky_factor(A):
    d = len(A)
    L = np.zeros((d, d))
    for j in range(d):
        L[j, j] = np.sqrt(A[j, j] - L[j, :j] @ L[j, :j])
        L[j + 1:, j] = (A[j + 1:, j] - L[j + 1:, :j] @ L[j, :j]) / L[j, j]
    return L
# %%
def forward_solve(L, b):
    z = np.zeros(len(b))
    for i in range(len(b)):
        z[i] = (b[i] - L[i, :i] @ z[:i]) / L[i, i]
    return z
# %%
def back_solve(U, z):
    w = np.zeros(len(z))
    for i in range(len(z) - 1, -1, -1):
        w[i] = (z[i] - U[i, i + 1:] @ w[i + 1:]) / U[i, i]
    return w
# %%
def ridge_cholesky(X, y, lam):
    A = X.T @ X + lam * np.eye(X.shape[1])
    b = X.T @ y
    L = cholesky_factor(A)
    z = forward_solve(L, b)
    return back_solve(L.T, z)
# %%
energy = sqnorm(ys - Xs * ws) / (2 * sigma**2) + sqnorm(ws) / (2 * tau**2)
lam_of_prior = (sigma / tau) ** 2
# %%
path = np.array([ridge_cholesky(X_sim, y_sim, lam) for lam in lams])
plt.figure()
for j in range(path.shape[1]):
    plt.plot(lams, path[:, j], label=f"weight {j + 1}")
plt.xscale("log")
plt.xlabel("penalty")
plt.ylabel("weight")
plt.legend()
print(np.linalg.eigvalsh(X_sim.T @ X_sim))
# %% [markdown]
# Weights one and two. The smallest eigenvalue of $X^\top X$ belongs to the direction (1, -1, 0, 0, 0),
# where least squares mostly fits noise. Once the penalty passes that eigenvalue their difference is
# removed and they meet near 1. With a huge penalty everything tends to 0, the mean of the prior.
